/* Both typedefs are one Rust type, so a device can be asked for its fan. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef struct acme_device *acme_device_t;
typedef acme_device_t acme_managed_device_t;
acme_status_t acme_get_device(unsigned index, acme_device_t *device);
acme_status_t acme_get_fan_speed(acme_managed_device_t device, unsigned *speed);
