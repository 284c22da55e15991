"""What a task declares about itself. A method may read this, and nothing else of the task."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    sequential: bool = False
    """Networks are activated step after step, as in an episode."""
    memory: bool = False
    """The inputs hide part of the state, so a network must remember."""
    noisy: bool = False
    """The same network can score differently twice."""
    minimise: bool = False
    """Lower fitness is better."""
    supervised: bool = False
    """The task is a table of examples: it has held-out rows, folds and gradients."""
    solvable: bool = True
    """The task has a success test. Without one, a run always uses its whole budget."""

    @property
    def statistical(self) -> bool:
        """A table with no exact rule to find, so that fitting it too well is the danger."""
        return self.supervised and not self.solvable
