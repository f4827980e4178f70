/** Content repositories that speak the CMIS 1.1 Browser binding. */
@NullMarked
package dev.drover.cmis;

import org.jspecify.annotations.NullMarked;
