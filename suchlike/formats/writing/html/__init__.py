"""What HTML files and the web app share: the templates' environment, their style, and their Chinese."""
