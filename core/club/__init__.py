"""A hosted parlour: its visitors, rooms, chat and ratings."""
