"""Genomes turned into flat programs, and their activation."""
