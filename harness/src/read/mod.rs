//! Files in, [`Case`](crate::case::Case)s out. Each format has its own reader.
