"""The report and the summaries."""
