/**
 * Vector API loops and their scalar twins, behind {@link Kernels}. The launcher's flags find the
 * loops by their classes' names, which start with {@code Vector}.
 */
package dev.stagewise.kernel;
