"""What every layer shares: errors, options, specs, array types, wording and safe writing."""
