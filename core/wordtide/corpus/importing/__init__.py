"""From files to a token store: survey, plan, batches."""
