#define WDGT_WORDS 2
