"""Genomes as arrays: genes, historical markings and graph order."""
