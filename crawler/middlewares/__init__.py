"""What stands between a spider and the network: the crawler's manners and its safeguards."""
