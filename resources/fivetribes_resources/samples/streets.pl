% One-way streets, some of which go round in circles. Invented for Five Tribes: this is no real town.

street(station, market).  street(market, bank).  street(bank, station).
street(bank, school).  street(school, park).  street(park, museum).
street(museum, library).  street(library, school).  street(market, bridge).
street(bridge, harbour).  street(harbour, beach).  street(beach, harbour).
street(farm, mill).  street(mill, station).  street(museum, castle).
street(airport, bridge).

% Where one can drive to from where. Whatever is not listed counts as false.

pos(reachable(airport, beach)).  pos(reachable(airport, bridge)).
pos(reachable(airport, harbour)).  pos(reachable(bank, bank)).
pos(reachable(bank, beach)).  pos(reachable(bank, bridge)).
pos(reachable(bank, castle)).  pos(reachable(bank, harbour)).
pos(reachable(bank, library)).  pos(reachable(bank, market)).
pos(reachable(bank, museum)).  pos(reachable(bank, park)).
pos(reachable(bank, school)).  pos(reachable(bank, station)).
pos(reachable(beach, beach)).  pos(reachable(beach, harbour)).
pos(reachable(bridge, beach)).  pos(reachable(bridge, harbour)).
pos(reachable(farm, bank)).  pos(reachable(farm, beach)).
pos(reachable(farm, bridge)).  pos(reachable(farm, castle)).
pos(reachable(farm, harbour)).  pos(reachable(farm, library)).
pos(reachable(farm, market)).  pos(reachable(farm, mill)).
pos(reachable(farm, museum)).  pos(reachable(farm, park)).
pos(reachable(farm, school)).  pos(reachable(farm, station)).
pos(reachable(harbour, beach)).  pos(reachable(harbour, harbour)).
pos(reachable(library, castle)).  pos(reachable(library, library)).
pos(reachable(library, museum)).  pos(reachable(library, park)).
pos(reachable(library, school)).  pos(reachable(market, bank)).
pos(reachable(market, beach)).  pos(reachable(market, bridge)).
pos(reachable(market, castle)).  pos(reachable(market, harbour)).
pos(reachable(market, library)).  pos(reachable(market, market)).
pos(reachable(market, museum)).  pos(reachable(market, park)).
pos(reachable(market, school)).  pos(reachable(market, station)).
pos(reachable(mill, bank)).  pos(reachable(mill, beach)).
pos(reachable(mill, bridge)).  pos(reachable(mill, castle)).
pos(reachable(mill, harbour)).  pos(reachable(mill, library)).
pos(reachable(mill, market)).  pos(reachable(mill, museum)).
pos(reachable(mill, park)).  pos(reachable(mill, school)).
pos(reachable(mill, station)).  pos(reachable(museum, castle)).
pos(reachable(museum, library)).  pos(reachable(museum, museum)).
pos(reachable(museum, park)).  pos(reachable(museum, school)).
pos(reachable(park, castle)).  pos(reachable(park, library)).
pos(reachable(park, museum)).  pos(reachable(park, park)).
pos(reachable(park, school)).  pos(reachable(school, castle)).
pos(reachable(school, library)).  pos(reachable(school, museum)).
pos(reachable(school, park)).  pos(reachable(school, school)).
pos(reachable(station, bank)).  pos(reachable(station, beach)).
pos(reachable(station, bridge)).  pos(reachable(station, castle)).
pos(reachable(station, harbour)).  pos(reachable(station, library)).
pos(reachable(station, market)).  pos(reachable(station, museum)).
pos(reachable(station, park)).  pos(reachable(station, school)).
pos(reachable(station, station)).
