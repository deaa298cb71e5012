"""Stage 3: figures are judged against criteria and against the previous release."""
