"""All that exists only to keep earlier releases' reports, templates and catalogues working."""
