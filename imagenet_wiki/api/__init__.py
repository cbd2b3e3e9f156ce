"""The public functions. Each joins the stages that one command needs."""
