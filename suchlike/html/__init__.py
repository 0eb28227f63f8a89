"""What the report and the web app share: templates, the score plot and the drawing of the graph."""
