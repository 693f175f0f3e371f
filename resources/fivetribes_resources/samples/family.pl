% Four generations of a family. Invented for Five Tribes: these are not real people.

parent(tom, bob).  parent(ann, bob).  parent(tom, cara).  parent(ann, cara).
parent(tom, dan).  parent(ann, dan).  parent(bob, finn).  parent(eve, finn).
parent(bob, gina).  parent(eve, gina).  parent(hal, ivy).  parent(cara, ivy).
parent(hal, jon).  parent(cara, jon).  parent(hal, kim).  parent(cara, kim).
parent(dan, max).  parent(lea, max).  parent(finn, olga).  parent(nora, olga).
parent(finn, pete).  parent(nora, pete).  parent(quin, rosa).  parent(ivy, rosa).
parent(max, ted).  parent(sue, ted).  parent(max, una).  parent(sue, una).

male(tom).  male(bob).  male(dan).  male(finn).  male(hal).  male(jon).
male(max).  male(pete).  male(quin).  male(ted).

female(ann).  female(cara).  female(eve).  female(gina).  female(ivy).  female(kim).
female(lea).  female(nora).  female(olga).  female(rosa).  female(sue).  female(una).

% Examples of four relations to learn. Whatever is not listed counts as false.

pos(grandparent(ann, finn)).  pos(grandparent(ann, gina)).  pos(grandparent(ann, ivy)).
pos(grandparent(ann, jon)).  pos(grandparent(ann, kim)).  pos(grandparent(ann, max)).
pos(grandparent(bob, olga)).  pos(grandparent(bob, pete)).  pos(grandparent(cara, rosa)).
pos(grandparent(dan, ted)).  pos(grandparent(dan, una)).  pos(grandparent(eve, olga)).
pos(grandparent(eve, pete)).  pos(grandparent(hal, rosa)).  pos(grandparent(lea, ted)).
pos(grandparent(lea, una)).  pos(grandparent(tom, finn)).  pos(grandparent(tom, gina)).
pos(grandparent(tom, ivy)).  pos(grandparent(tom, jon)).  pos(grandparent(tom, kim)).
pos(grandparent(tom, max)).

pos(ancestor(ann, bob)).  pos(ancestor(ann, cara)).  pos(ancestor(ann, dan)).
pos(ancestor(ann, finn)).  pos(ancestor(ann, gina)).  pos(ancestor(ann, ivy)).
pos(ancestor(ann, jon)).  pos(ancestor(ann, kim)).  pos(ancestor(ann, max)).
pos(ancestor(ann, olga)).  pos(ancestor(ann, pete)).  pos(ancestor(ann, rosa)).
pos(ancestor(ann, ted)).  pos(ancestor(ann, una)).  pos(ancestor(bob, finn)).
pos(ancestor(bob, gina)).  pos(ancestor(bob, olga)).  pos(ancestor(bob, pete)).
pos(ancestor(cara, ivy)).  pos(ancestor(cara, jon)).  pos(ancestor(cara, kim)).
pos(ancestor(cara, rosa)).  pos(ancestor(dan, max)).  pos(ancestor(dan, ted)).
pos(ancestor(dan, una)).  pos(ancestor(eve, finn)).  pos(ancestor(eve, gina)).
pos(ancestor(eve, olga)).  pos(ancestor(eve, pete)).  pos(ancestor(finn, olga)).
pos(ancestor(finn, pete)).  pos(ancestor(hal, ivy)).  pos(ancestor(hal, jon)).
pos(ancestor(hal, kim)).  pos(ancestor(hal, rosa)).  pos(ancestor(ivy, rosa)).
pos(ancestor(lea, max)).  pos(ancestor(lea, ted)).  pos(ancestor(lea, una)).
pos(ancestor(max, ted)).  pos(ancestor(max, una)).  pos(ancestor(nora, olga)).
pos(ancestor(nora, pete)).  pos(ancestor(quin, rosa)).  pos(ancestor(sue, ted)).
pos(ancestor(sue, una)).  pos(ancestor(tom, bob)).  pos(ancestor(tom, cara)).
pos(ancestor(tom, dan)).  pos(ancestor(tom, finn)).  pos(ancestor(tom, gina)).
pos(ancestor(tom, ivy)).  pos(ancestor(tom, jon)).  pos(ancestor(tom, kim)).
pos(ancestor(tom, max)).  pos(ancestor(tom, olga)).  pos(ancestor(tom, pete)).
pos(ancestor(tom, rosa)).  pos(ancestor(tom, ted)).  pos(ancestor(tom, una)).

pos(sibling(bob, cara)).  pos(sibling(bob, dan)).  pos(sibling(cara, bob)).
pos(sibling(cara, dan)).  pos(sibling(dan, bob)).  pos(sibling(dan, cara)).
pos(sibling(finn, gina)).  pos(sibling(gina, finn)).  pos(sibling(ivy, jon)).
pos(sibling(ivy, kim)).  pos(sibling(jon, ivy)).  pos(sibling(jon, kim)).
pos(sibling(kim, ivy)).  pos(sibling(kim, jon)).  pos(sibling(olga, pete)).
pos(sibling(pete, olga)).  pos(sibling(ted, una)).  pos(sibling(una, ted)).

pos(uncle(bob, ivy)).  pos(uncle(bob, jon)).  pos(uncle(bob, kim)).
pos(uncle(bob, max)).  pos(uncle(dan, finn)).  pos(uncle(dan, gina)).
pos(uncle(dan, ivy)).  pos(uncle(dan, jon)).  pos(uncle(dan, kim)).
pos(uncle(jon, rosa)).
