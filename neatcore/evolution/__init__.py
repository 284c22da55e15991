"""Mutation, crossover, species and reproduction, behind ask and tell."""
