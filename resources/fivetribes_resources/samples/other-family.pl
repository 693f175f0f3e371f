% Five generations of another family, for testing clauses. Invented for Five Tribes: these are not real people.

parent(wei, jun).  parent(mei, jun).  parent(wei, lan).  parent(mei, lan).
parent(omar, ali).  parent(zara, ali).  parent(omar, nia).  parent(zara, nia).
parent(omar, sami).  parent(zara, sami).  parent(jun, kai).  parent(nia, kai).
parent(jun, lily).  parent(nia, lily).  parent(jun, yun).  parent(nia, yun).
parent(raj, dev).  parent(lan, dev).  parent(kai, leo).  parent(emma, leo).
parent(kai, mia).  parent(emma, mia).  parent(ivan, nik).  parent(yun, nik).
parent(leo, ben).  parent(ada, ben).  parent(leo, zoe).  parent(ada, zoe).
parent(hugo, ida).  parent(mia, ida).

male(wei).  male(jun).  male(omar).  male(ali).  male(sami).  male(kai).
male(raj).  male(dev).  male(leo).  male(ivan).  male(nik).  male(ben).
male(hugo).

female(mei).  female(lan).  female(zara).  female(nia).  female(lily).  female(yun).
female(emma).  female(mia).  female(ada).  female(zoe).  female(ida).

% Examples of four relations to learn. Whatever is not listed counts as false.

pos(grandparent(emma, ben)).  pos(grandparent(emma, ida)).  pos(grandparent(emma, zoe)).
pos(grandparent(jun, leo)).  pos(grandparent(jun, mia)).  pos(grandparent(jun, nik)).
pos(grandparent(kai, ben)).  pos(grandparent(kai, ida)).  pos(grandparent(kai, zoe)).
pos(grandparent(mei, dev)).  pos(grandparent(mei, kai)).  pos(grandparent(mei, lily)).
pos(grandparent(mei, yun)).  pos(grandparent(nia, leo)).  pos(grandparent(nia, mia)).
pos(grandparent(nia, nik)).  pos(grandparent(omar, kai)).  pos(grandparent(omar, lily)).
pos(grandparent(omar, yun)).  pos(grandparent(wei, dev)).  pos(grandparent(wei, kai)).
pos(grandparent(wei, lily)).  pos(grandparent(wei, yun)).  pos(grandparent(zara, kai)).
pos(grandparent(zara, lily)).  pos(grandparent(zara, yun)).

pos(ancestor(ada, ben)).  pos(ancestor(ada, zoe)).  pos(ancestor(emma, ben)).
pos(ancestor(emma, ida)).  pos(ancestor(emma, leo)).  pos(ancestor(emma, mia)).
pos(ancestor(emma, zoe)).  pos(ancestor(hugo, ida)).  pos(ancestor(ivan, nik)).
pos(ancestor(jun, ben)).  pos(ancestor(jun, ida)).  pos(ancestor(jun, kai)).
pos(ancestor(jun, leo)).  pos(ancestor(jun, lily)).  pos(ancestor(jun, mia)).
pos(ancestor(jun, nik)).  pos(ancestor(jun, yun)).  pos(ancestor(jun, zoe)).
pos(ancestor(kai, ben)).  pos(ancestor(kai, ida)).  pos(ancestor(kai, leo)).
pos(ancestor(kai, mia)).  pos(ancestor(kai, zoe)).  pos(ancestor(lan, dev)).
pos(ancestor(leo, ben)).  pos(ancestor(leo, zoe)).  pos(ancestor(mei, ben)).
pos(ancestor(mei, dev)).  pos(ancestor(mei, ida)).  pos(ancestor(mei, jun)).
pos(ancestor(mei, kai)).  pos(ancestor(mei, lan)).  pos(ancestor(mei, leo)).
pos(ancestor(mei, lily)).  pos(ancestor(mei, mia)).  pos(ancestor(mei, nik)).
pos(ancestor(mei, yun)).  pos(ancestor(mei, zoe)).  pos(ancestor(mia, ida)).
pos(ancestor(nia, ben)).  pos(ancestor(nia, ida)).  pos(ancestor(nia, kai)).
pos(ancestor(nia, leo)).  pos(ancestor(nia, lily)).  pos(ancestor(nia, mia)).
pos(ancestor(nia, nik)).  pos(ancestor(nia, yun)).  pos(ancestor(nia, zoe)).
pos(ancestor(omar, ali)).  pos(ancestor(omar, ben)).  pos(ancestor(omar, ida)).
pos(ancestor(omar, kai)).  pos(ancestor(omar, leo)).  pos(ancestor(omar, lily)).
pos(ancestor(omar, mia)).  pos(ancestor(omar, nia)).  pos(ancestor(omar, nik)).
pos(ancestor(omar, sami)).  pos(ancestor(omar, yun)).  pos(ancestor(omar, zoe)).
pos(ancestor(raj, dev)).  pos(ancestor(wei, ben)).  pos(ancestor(wei, dev)).
pos(ancestor(wei, ida)).  pos(ancestor(wei, jun)).  pos(ancestor(wei, kai)).
pos(ancestor(wei, lan)).  pos(ancestor(wei, leo)).  pos(ancestor(wei, lily)).
pos(ancestor(wei, mia)).  pos(ancestor(wei, nik)).  pos(ancestor(wei, yun)).
pos(ancestor(wei, zoe)).  pos(ancestor(yun, nik)).  pos(ancestor(zara, ali)).
pos(ancestor(zara, ben)).  pos(ancestor(zara, ida)).  pos(ancestor(zara, kai)).
pos(ancestor(zara, leo)).  pos(ancestor(zara, lily)).  pos(ancestor(zara, mia)).
pos(ancestor(zara, nia)).  pos(ancestor(zara, nik)).  pos(ancestor(zara, sami)).
pos(ancestor(zara, yun)).  pos(ancestor(zara, zoe)).

pos(sibling(ali, nia)).  pos(sibling(ali, sami)).  pos(sibling(ben, zoe)).
pos(sibling(jun, lan)).  pos(sibling(kai, lily)).  pos(sibling(kai, yun)).
pos(sibling(lan, jun)).  pos(sibling(leo, mia)).  pos(sibling(lily, kai)).
pos(sibling(lily, yun)).  pos(sibling(mia, leo)).  pos(sibling(nia, ali)).
pos(sibling(nia, sami)).  pos(sibling(sami, ali)).  pos(sibling(sami, nia)).
pos(sibling(yun, kai)).  pos(sibling(yun, lily)).  pos(sibling(zoe, ben)).

pos(uncle(ali, kai)).  pos(uncle(ali, lily)).  pos(uncle(ali, yun)).
pos(uncle(jun, dev)).  pos(uncle(kai, nik)).  pos(uncle(leo, ida)).
pos(uncle(sami, kai)).  pos(uncle(sami, lily)).  pos(uncle(sami, yun)).
