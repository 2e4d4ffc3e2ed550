"""The data that all layers share: JSON values, cases, schemas, reports and errors."""
