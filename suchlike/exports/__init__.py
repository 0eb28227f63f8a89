"""Results as files and terminal output."""

TABULAR = ("table", "json", "jsonl", "csv", "xlsx", "html")
FORMATS = {"expand": (*TABULAR, "graphml"), "extract": TABULAR, "synonyms": (*TABULAR, "solr")}
