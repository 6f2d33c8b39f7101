/* Queues and events are on the heap, so that valgrind sees a use after their release. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shapes.h"

struct shapes_card { unsigned fan; };
struct shapes_node { unsigned queue_id; };
struct shapes_queue { unsigned id, events; struct shapes_node node; };
struct shapes_event { shapes_queue_t queue; };

static struct shapes_card cards[] = {{30}, {40}};
static struct shapes_queue own_queue = {1000};
static shapes_queue_t newest;
/* This keeps an event that is never released within reach, so that valgrind reports no leak. */
static shapes_event_t newest_event;
static unsigned last_id;
static char released[256], taken[256];

const char *shapes_take_log(void) {
    strcpy(taken, released);
    released[0] = 0;
    return taken;
}

int shapes_card(unsigned index, shapes_card_t *card) {
    *card = index < 2 ? &cards[index] : NULL;
    return 0;
}

int shapes_card_pair(shapes_card_t pair[2]) {
    pair[0] = &cards[1];
    pair[1] = &cards[0];
    return 0;
}

int shapes_fan(shapes_managed_card_t card, unsigned *speed) {
    *speed = card->fan;
    return 0;
}

int shapes_queue_create(shapes_queue_t *queue) {
    *queue = newest = calloc(1, sizeof **queue);
    newest->id = newest->node.queue_id = ++last_id;
    return 0;
}

int shapes_queues_create(shapes_queue_t *queues, unsigned count) {
    for (unsigned i = 0; i < count; i++) shapes_queue_create(&queues[i]);
    return 0;
}

int shapes_queue_destroy(shapes_queue_t queue) {
    assert(queue != &own_queue && queue->events == 0);
    sprintf(released + strlen(released), "queue %u;", queue->id);
    if (newest == queue) newest = NULL;
    free(queue);
    return 0;
}

int shapes_queue_id(shapes_queue_t queue, unsigned *id) {
    *id = queue->id;
    return 0;
}

int shapes_queue_sum(const shapes_queue_t *queues, unsigned count, unsigned *sum) {
    for (unsigned i = 0; i < count; i++) *sum += queues[i]->id;
    return 0;
}

int shapes_current_queue(shapes_queue_t *queue) {
    *queue = newest;
    return 0;
}

shapes_queue_t shapes_default_queue(void) { return &own_queue; }

shapes_node_t shapes_queue_node(shapes_queue_t queue) { return &queue->node; }

int shapes_node_queue_id(shapes_node_t node, unsigned *id) {
    *id = node->queue_id;
    return 0;
}

int shapes_event_create(shapes_queue_t queue, shapes_event_t *event) {
    *event = newest_event = malloc(sizeof **event);
    (*event)->queue = queue;
    queue->events++;
    return 0;
}

int shapes_event_destroy(shapes_queue_t queue, shapes_event_t event) {
    assert(event->queue == queue);
    queue->events--;
    strcat(released, "event;");
    free(event);
    return 0;
}

int shapes_event_record(shapes_event_t event, shapes_queue_t queue, shapes_card_t *card) {
    return event->queue == queue && *card == &cards[1] ? 0 : SHAPES_UNSUPPORTED;
}

int shapes_agent(shapes_agent_t *agent) {
    agent->handle = 0x500000007;
    return 0;
}

int shapes_agent_level(shapes_agent_t agent, int *level) {
    *level = (agent.handle >> 32) + (agent.handle & 0xff);
    return 0;
}

int shapes_wait(shapes_notice_t *notice) {
    *notice = (shapes_notice_t){&cards[1], newest, 9};
    return 0;
}

int shapes_notify(const shapes_notice_t *notice, uint64_t *sum) {
    *sum = notice->card->fan + (notice->queue ? notice->queue->id : 0) + notice->what;
    return 0;
}
