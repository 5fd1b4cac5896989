// A character constant is an int in C, and a char in C++.
int main(void) { return sizeof('c') == sizeof(int) ? 0 : 1; }
