"""What every stage shares: results, texts, settings, limits and errors."""
