"""The parts of `draw`: fields played under many draws and seedings."""
