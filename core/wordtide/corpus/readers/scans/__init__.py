"""What text recognition makes of scanned pages."""
