"""The history of concepts, by period and group: counting, word sets, axes and differences. None of it needs a model."""
