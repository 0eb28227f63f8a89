"""Files and arguments that users bring. A fault raises UsageError naming the file, the line and the fix."""
