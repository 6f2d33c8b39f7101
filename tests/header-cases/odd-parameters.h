/* Parameters that bindgen would give another type than C does. */
int acme_add();
int acme_add(int a, int b);
int acme_total(int count, const int numbers[count]);
int acme_trace(int count, const int rows[count][count]);
