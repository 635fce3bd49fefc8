"""What people call countries and their music, and the regions that hold several. Model-written."""

from collections.abc import Iterable

from engine.atlas.lines import fields, parts
from engine.atlas.styles import plain

_COUNTRIES = """Albania | Albanian
Algeria | Algerian
Angola | Angolan
Argentina | Argentine; Argentinian
Armenia | Armenian
Australia | Australian; Aussie
Austria | Austrian
Azerbaijan | Azerbaijani; Azeri
Bangladesh | Bangladeshi
Barbados | Barbadian; Bajan
Belarus | Belarusian
Belgium | Belgian
Benin | Beninese
Bolivia | Bolivian
Bosnia and Herzegovina | Bosnia; Bosnian
Brazil | Brazilian; Brasil
Bulgaria | Bulgarian
Cambodia | Cambodian; Khmer
Cameroon | Cameroonian
Canada | Canadian
Cape Verde | Cape Verdean
Chile | Chilean
China | Chinese
Colombia | Colombian
Croatia | Croatian
Cuba | Cuban
Cyprus | Cypriot
Czech Republic | Czech; Czechia
Democratic Republic of the Congo | Congo; Congolese
Denmark | Danish
Dominican Republic | Dominican
Egypt | Egyptian
Estonia | Estonian
Ethiopia | Ethiopian
Finland | Finnish
France | French
Georgia | Georgian
Germany | German
Ghana | Ghanaian
Greece | Greek
Guinea | Guinean
Haiti | Haitian
Hungary | Hungarian
Iceland | Icelandic
India | Indian
Indonesia | Indonesian
Iran | Iranian; Persian
Iraq | Iraqi
Ireland | Irish
Israel | Israeli
Italy | Italian
Ivory Coast | Ivorian; Côte d'Ivoire
Jamaica | Jamaican
Japan | Japanese
Jordan | Jordanian
Kazakhstan | Kazakh
Kenya | Kenyan
Latvia | Latvian
Lebanon | Lebanese
Lithuania | Lithuanian
Madagascar | Malagasy
Malaysia | Malaysian
Mali | Malian
Mexico | Mexican
Moldova | Moldovan
Mongolia | Mongolian
Morocco | Moroccan
Nepal | Nepali
Netherlands | Dutch; Holland
New Zealand | Kiwi; NZ
Nigeria | Nigerian; Naija
North Macedonia | Macedonian
Norway | Norwegian
Pakistan | Pakistani
Palestine | Palestinian
Panama | Panamanian
Peru | Peruvian
Philippines | Filipino; Philippine; Pinoy
Poland | Polish
Portugal | Portuguese
Puerto Rico | Puerto Rican
Romania | Romanian
Russia | Russian
Saudi Arabia | Saudi
Senegal | Senegalese
Serbia | Serbian
Singapore | Singaporean
Slovakia | Slovak
Slovenia | Slovenian
Somalia | Somali
South Africa | South African
South Korea | Korea; Korean; South Korean
Soviet Union | Soviet; USSR
Spain | Spanish
Sudan | Sudanese
Sweden | Swedish
Switzerland | Swiss
Syria | Syrian
Taiwan | Taiwanese
Tanzania | Tanzanian
Thailand | Thai
Trinidad and Tobago | Trinidad; Trinidadian
Tunisia | Tunisian
Turkey | Turkish
Uganda | Ugandan
Ukraine | Ukrainian
United Kingdom | UK; Britain; British; England; English; Scotland; Scottish; Wales; Welsh
United States | US; USA; America; American
Uruguay | Uruguayan
Uzbekistan | Uzbek
Venezuela | Venezuelan
Vietnam | Vietnamese
Zambia | Zambian
Zimbabwe | Zimbabwean"""

# A region, what else it is called, and the countries or regions in it.
_REGIONS = """Scandinavia | Scandinavian | Sweden; Norway; Denmark
Nordic countries | Nordic | Scandinavia; Finland; Iceland
Balkans | Balkan | Serbia; Croatia; Bosnia and Herzegovina; Slovenia; North Macedonia; Kosovo; \
Albania; Bulgaria; Romania; Greece
Eastern Europe | Eastern European | Balkans; Poland; Czech Republic; Czechoslovakia; Slovakia; \
Hungary; Ukraine; Belarus; Russia; Soviet Union; Moldova; Estonia; Latvia; Lithuania
Europe | European | Nordic countries; Eastern Europe; United Kingdom; Ireland; France; Germany; \
Netherlands; Belgium; Switzerland; Austria; Italy; Spain; Portugal; Cyprus
West Africa | West African | Nigeria; Ghana; Senegal; Mali; Guinea; Ivory Coast; Benin; Togo; \
Niger; Mauritania; Cape Verde
East Africa | East African | Kenya; Tanzania; Uganda; Ethiopia; Somalia
North Africa | North African | Morocco; Algeria; Tunisia; Libya; Egypt; Sudan
Africa | African | West Africa; East Africa; North Africa; South Africa; Zimbabwe; Zambia; \
Botswana; Angola; Cameroon; Democratic Republic of the Congo; Madagascar; Mauritius; Réunion
Middle East | Middle Eastern | Egypt; Lebanon; Syria; Jordan; Palestine; Israel; Iraq; Iran; \
Turkey; Saudi Arabia; Kuwait; United Arab Emirates
East Asia | East Asian | Japan; South Korea; China; Taiwan; Hong Kong; Mongolia
South Asia | South Asian | India; Pakistan; Bangladesh; Nepal; Sri Lanka
Southeast Asia | Southeast Asian | Indonesia; Philippines; Thailand; Vietnam; Malaysia; \
Singapore; Cambodia
Asia | Asian | East Asia; South Asia; Southeast Asia; Kazakhstan; Uzbekistan
Caribbean | West Indian | Jamaica; Cuba; Puerto Rico; Dominican Republic; Haiti; Barbados; \
Trinidad and Tobago; Martinique; Guadeloupe
South America | South American | Brazil; Argentina; Chile; Colombia; Peru; Venezuela; Uruguay; \
Bolivia
Latin America | Latin American | South America; Mexico; Panama; Cuba; Puerto Rico; \
Dominican Republic"""

_ROWS = [fields(line, 3) for line in f"{_COUNTRIES}\n{_REGIONS}".splitlines()]
REGIONS = {region: parts(members) for region, _, members in _ROWS if members}
# By the plain form of each name.
CALLED = {plain(name): place for place, names, _ in _ROWS for name in (place, *parts(names))}


def within(places: Iterable[str]) -> list[str]:
    """The same places, with each region's countries in place of it."""
    return [
        one for place in places for one in (within(REGIONS[place]) if place in REGIONS else [place])
    ]
