"""What the lab's words mean, for someone who has never met them. `{% term %}` shows these."""

GLOSSARY = {
    "95% interval": (
        "The range in which the true value plausibly lies, given so few runs: 95 in 100 such "
        "ranges hold it. More seeds make it narrower."
    ),
    "bias": "An input that is always 1. A link from it shifts a node's output up or down.",
    "champion": (
        "The network that a run hands over: the best found so far or, in a solved run, the one "
        "that passed the success test. On a table it is the best on rows kept out of training, "
        "which need not be the fittest."
    ),
    "corrected resampled t": (
        "Nadeau and Bengio's test for scores on the folds of one table. It pairs the folds, and "
        "allows for their training rows overlapping."
    ),
    "disjoint": "A gene that only one of two networks has, numbered within the other's range.",
    "effect size": (
        "How large a difference is. A is the chance that a run of the variant beats one of the "
        "baseline: 0.5 is a tie. d is the mean gain per fold in standard deviations: 0 is a tie."
    ),
    "evaluation": (
        "One trial of one network on the task. Evaluations measure the cost of a search whatever "
        "the computer, so fewer is better."
    ),
    "excess": "A gene that only one of two networks has, newer than all the genes of the other.",
    "experiment": "One task, tried with one or more variants and repeated over seeds and folds.",
    "fitness": "The score that the task gives a network. Fitter networks have more offspring.",
    "fold": (
        "One of several equal parts of a table. Each run is tested on one part, which it never "
        "saw, after learning from the rest."
    ),
    "gaussian": (
        "A node that is most active when what flows into it adds up to zero. Other nodes grow "
        "more active as that sum rises."
    ),
    "gene": "One link of a network, as evolution stores it: its two ends, weight and number.",
    "generalisation": (
        "From how many of 625 other starting positions the champion keeps both poles up for "
        "1,000 steps. It needs 200 to count as a solution."
    ),
    "generation": (
        "One round of evolution: every network is scored, then the better ones breed the next "
        "population."
    ),
    "hidden node": "A node between inputs and outputs. Evolution adds them where they help.",
    "holm’s correction": (
        "Making several tests gives luck several chances. This raises each p so that the chance "
        "of any false alarm among them stays below 5%."
    ),
    "innovation number": (
        "The serial number that a link gets when it first appears. Offspring inherit it, so equal "
        "numbers mark the same link in different networks."
    ),
    "link": "A connection that carries one node's value to another, multiplied by its weight.",
    "mann–whitney": (
        "A test of whether one group's runs tend to outrank the other's. It uses only their "
        "order, so it copes with outliers and with unsolved runs."
    ),
    "neat": (
        "NeuroEvolution of Augmenting Topologies: breeding neural networks, starting from the "
        "smallest and adding nodes and links as they prove useful."
    ),
    "network": (
        "A neural network: nodes joined by weighted links, which turn inputs (what it senses) "
        "into outputs (what it does)."
    ),
    "p": "How often luck alone would give a difference this large if there were really none.",
    "population": (
        "All the networks that are alive in one generation. The default method starts with few, "
        "and adds more when progress stalls."
    ),
    "recurrent": "A link that carries a value from the step before, which gives a network memory.",
    "run": "One evolution from start to finish, with one variant, one seed and one fold.",
    "seed": "The number that fixes a run's random choices. The same seed gives the same run.",
    "solved": "A network passed the task's own success test.",
    "species": (
        "A group of similar networks. They compete mainly with each other, so a new structure has "
        "time to improve before it must beat the rest."
    ),
    "stability": (
        "Nogueira's index of how far runs agree on which inputs to use. If it is low, no single "
        "run's choice should be trusted."
    ),
    "standard deviation": "The usual distance of a value from the mean: a measure of spread.",
    "sweep": "Trying every combination of the listed values, each as a variant of its own.",
    "task": "The problem that scores networks, such as balancing a pole.",
    "test score": "The champion's score on rows or episodes that evolution never saw.",
    "variant": "A method with its settings and task options: one of the things being compared.",
    "weight": "A link's strength. A positive weight passes a value on; a negative one inverts it.",
    "worker": "A process that evolves runs, one at a time, taking turns among those that wait.",
}
