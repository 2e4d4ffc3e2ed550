"""Values: JSON, cases, schemas, reports, errors, and the files that hold them."""
