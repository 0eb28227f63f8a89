"""Records from pages, by rules and by layout (Huang, Lian, Xia and Xu). `reading` lists the stages."""
