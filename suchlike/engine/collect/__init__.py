"""Getting a run its pages: from files, search engines and sites."""
