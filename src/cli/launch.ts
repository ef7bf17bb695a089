#!/usr/bin/env node
/**
 * The `schemacat` executable. It is separate from main.cjs because the compile cache applies only to modules that are
 * loaded after it is enabled.
 */
require('node:module').enableCompileCache();
require('./main.cjs');
