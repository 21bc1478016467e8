"""The programs that anholon is measured against."""
