/* Right: it binds, though generated code has these names for its own variables. */
int function(int value);
int symbol(int function);
extern int arguments;
