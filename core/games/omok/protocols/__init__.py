"""The protocols that other Omok programs speak: the classic one over TCP, and Gomocup's."""
