"""What the chapters that go beyond the papers call."""
