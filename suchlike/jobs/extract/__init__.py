"""The extract job: records from shops' pages."""
