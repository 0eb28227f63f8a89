"""The cluster, measured on real servers and workers against loopback hosts. Linux only."""
