"""Pure: the reports of several machines become what differs between them."""
