"""Reading what earlier formats of the project folder stored."""
