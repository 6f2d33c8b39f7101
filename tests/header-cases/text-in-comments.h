/* Comments that look like Rust, TOML, Markdown or a template. */

/** Ends with "] and {{x}}, <b>bold</b>, [link], [link](nowhere) and a lone ` tick.
 *
 *     panic!("indented");
 *
 * ```
 * panic!("fenced");
 * ```
 * ~~~rust
 * panic!("never closed");
 */
int acme_text(void) __attribute__((deprecated("\"] */ {{x}} <b> [link]")));

/// A line that holds */ and \ and #![deny(warnings)]
typedef struct {
    int field; ///< /* <i> | a | table |
} acme_text_t;
