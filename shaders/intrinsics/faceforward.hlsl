T test(T normal, T incident, T reference) { return faceforward(normal, incident, reference); }
