// The tests of the site. They share one browser, and run one after another.

import { after } from 'node:test';

import './playing';
import './editing';
import './keeping';
import './sharing';
import './embedding';
import './downloads';
import { shutDown } from './rig';

after(shutDown);
