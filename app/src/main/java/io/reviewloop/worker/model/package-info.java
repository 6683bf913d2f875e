/** The built-in worker, which calls a model's API and gives the model ReviewLoop's own tools. */
@NullMarked
package io.reviewloop.worker.model;

import org.jspecify.annotations.NullMarked;
