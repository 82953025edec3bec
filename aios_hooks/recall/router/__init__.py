"""What a prompt is given: the facts, notes and skills that it calls for."""
