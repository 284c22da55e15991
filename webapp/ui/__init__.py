"""The words, icons and number formats that all pages share."""
