"""Reading passages: their list, and the document around one."""
