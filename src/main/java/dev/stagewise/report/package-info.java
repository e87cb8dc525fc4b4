/**
 * Measurements and pictures: {@link Evaluation} of a model on a file, {@link ErrorCurve} and its
 * chart, the {@link Inspection} of a model, drawings of weights, and the {@link Study} of Mozer's
 * paper.
 */
package dev.stagewise.report;
